// Package swap moves blocks between a store and peers by Bitswap. It serves the
// store, and walks a graph of blocks, taking each from the store or the network.
// It does not parse blocks: the caller says which ones each leads to.
package swap
