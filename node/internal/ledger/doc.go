// Package ledger keeps a map of records on disk, privately, through any crash, and
// copies it to other nodes. It never reads a value, and knows nothing of who hosts.
//
// A log is a snapshot followed by batches, all in checksummed frames. What is on the
// disk never changes, so readers need no lock, and only keys and sizes stay in memory.
// A fork is a log without batches, and the stream to a follower has the same frames.
// docs/storage.md gives the formats.
package ledger
