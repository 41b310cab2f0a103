from drawpoker.client.cli import main

main()
