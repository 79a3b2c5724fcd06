load_from:
  - python_module: wsi_assets.defs.location
