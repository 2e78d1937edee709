"""The player: a web page that shows recorded searches, and holds no search of its own.

`packing.py` turns scenes and traces into data, and `page.py` puts that into one file with the
scripts of this folder. `player.js` is where those begin.
"""
