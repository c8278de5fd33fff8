"""The experiment of Modular Networks, closed loop on generated virtual apps."""
