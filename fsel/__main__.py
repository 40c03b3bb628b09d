from fsel.cli import main

main()
