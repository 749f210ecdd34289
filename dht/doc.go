// Package dht resolves names and finds providers over a Kademlia network.
//
// A [Name] is a public key. A [Record] is a standard IPNS record, signed by
// that key, that points at a release; the highest sequence wins. A provider
// record is only a hint that a peer holds a release.
//
// go-libp2p-kad-dht keeps the routing table. Lookups and stores are this
// package's own, so that silent peers delay little and floods fill nothing.
//
// The package keeps nothing on disk and repeats nothing on a schedule. It does
// not know what a release holds or what a record's charter means.
package dht
