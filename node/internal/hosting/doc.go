// Package hosting decides who speaks for a hosted group. A namespace's key
// signs a Charter that lists who may host each group; a host signs a Claim to
// be doing so; a Table says which claims to believe. It does no I/O and has no
// clock.
package hosting

const (
	// format is the version of charters, claims and tokens.
	format = 1

	// maxProof bounds a charter or a claim. The largest manifest's is under 7 KiB.
	maxProof = 8 << 10
	// maxGroups is the bits of a charter's flags, and more than a manifest can have.
	maxGroups = 64
	// maxFormer is how many changes of host a group's state can lag behind.
	maxFormer = 16
	// maxEpochJump is more changes of host than can pass unseen, and keeps one
	// allowed host from claiming an epoch that no other could ever exceed.
	maxEpochJump = 1 << 20
	// maxFirstEpoch does the same when no earlier claim is known. Jumps cannot reach it,
	// or a host that has since been shut out could leave newcomers unable to believe any.
	maxFirstEpoch = 1 << 60
	// maxRetired is how many removed groups a charter remembers, in 5 bytes each.
	maxRetired = 64
)
