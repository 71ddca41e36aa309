"""One module for each library, or family of them. Every `Library` defined here is found."""
