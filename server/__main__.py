from drawpoker.server.cli import main

main()
