"""The climb: each new version plays the house bots in turn, and its bot earns a league."""
