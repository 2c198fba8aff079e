"""Do a statement and a provision agree or conflict? It is decided here for checklists and for proposals alike."""
