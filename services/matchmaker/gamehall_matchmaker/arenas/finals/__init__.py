"""An arena's finals: tournaments among its versions, which the runners play."""
