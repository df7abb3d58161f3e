// What the page's state reads from a browser as it loads. Import this before a module that draws.

globalThis.location = new URL("https://example.org/puzzle/");
Object.defineProperty(globalThis, "navigator", { value: { languages: ["en"] } });
