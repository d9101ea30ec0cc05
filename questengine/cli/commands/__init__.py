"""The commands. The app imports every module here, so each one imports the engine inside its functions."""
