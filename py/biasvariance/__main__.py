"""`python -m biasvariance`."""

from biasvariance.cli import main

raise SystemExit(main())
