from gonnect.cli import main

raise SystemExit(main())
