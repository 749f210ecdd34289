// Package assets keeps and moves content.
//
// A [Folder] on disk is imported into a [Store] as a release: a UnixFS
// directory whose CID is the one Kubo computes under the unixfs-v1-2025
// profile. An [Exchange] serves the store by Bitswap and opens a [Release] from
// other peers, whose files are then fetched on demand. Blocks are verified on
// arrival and on every read, and a release is taken to be hostile.
//
// The package does not know names, manifests or what files mean. The decoders
// in its subpackages know only bytes.
package assets
