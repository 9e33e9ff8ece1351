"""A package, so that its hall and browser close before other tests run: Playwright occupies the event loop."""
