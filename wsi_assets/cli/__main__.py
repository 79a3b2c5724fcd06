from wsi_assets.cli.app import main

main()
