"""suitecut's pytest plugin. Its options are the interface; the modules are private."""
