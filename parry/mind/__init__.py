"""From meanings to a reply: affect, beliefs, memory and the response functions."""
