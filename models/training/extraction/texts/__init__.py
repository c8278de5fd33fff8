"""Makes more labelled texts: from templates, from written ones, and by varying and rendering those there are."""
