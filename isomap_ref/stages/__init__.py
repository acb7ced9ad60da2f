"""The formulas, written index by index to be read. Take them in this order.

=====  =======================================================  ============  ======
stage  formula                                                  file          lesson
=====  =======================================================  ============  ======
X → D  D[i,j] = sqrt(Σ_f (X[i,f] − X[j,f])²)                    distances.py  1
D → W  W[i,j] = D[i,j] if i and j are neighbors, else inf       graph.py      2
W → G  dist[v] ← min(dist[v], dist[u] + W[u,v])                 dijkstra.py   3
       or G[i,j] ← min(G[i,j], G[i,m] + G[m,j])                 floyd.py      4
G → B  B = −½ H (G∘G) H                                         centering.py  6
B → Y  Y = V√Λ, where BV = VΛ                                   mds.py        7
=====  =======================================================  ============  ======

Each file starts with its *kernel*: plain loops that need nothing from this package, and that the
lessons show and run. The public function below it only validates the input.

``components.py`` connects W, ``paths.py`` reconstructs a shortest path, and ``power.py`` and
``jacobi.py`` each find V and Λ. ``named_graph.py`` holds a graph with named vertices, and
``graph_formats.py`` reads one. ``isomap_ref/reference.py`` runs the stages in order.
"""
