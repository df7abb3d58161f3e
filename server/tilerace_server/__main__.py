from tilerace_server.cli import main

main()
