from heedful_cli import main

main()
