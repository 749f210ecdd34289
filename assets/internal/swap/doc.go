// Package swap moves blocks between a store and peers by Bitswap 1.2.0. It serves the
// store, and walks a graph of blocks, taking each from the store or the network.
// It does not parse blocks: the caller says which ones each leads to.
//
// The messages are standard and the policy is ours, because boxo's client cannot be told
// whom to ask, and its server can neither pace a block nor get round a peer that is slow.
package swap
