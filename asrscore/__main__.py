from asrscore.cli import main

raise SystemExit(main())
