package index

var Sparse = sparse
