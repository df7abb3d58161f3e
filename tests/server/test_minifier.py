import pytest

from tilerace_server.net.page import minified


@pytest.mark.parametrize(
    ("script", "served"),
    [
        ("/** a */ let x = 1; // b\nlet $ = /* c */ x;", "let x=1;let $=x;"),
        ("f( `a  M${b && ` c ${d} `} // e` );", "f(`a  M${b && ` c ${d} `} // e`);"),
        ('f("a // b \\" ", / [/] /g);', 'f("a // b \\" ",/ [/] /g);'),
        ("f(a - -b, a + +b, a++ + b);", "f(a- -b,a+ +b,a++ +b);"),
    ],
)
def test_a_script_loses_only_its_comments_and_spacing(script, served):
    assert minified(script.encode()).decode() == served
