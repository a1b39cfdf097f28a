from digitcaps.cli import main

main()
