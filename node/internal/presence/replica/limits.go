package replica

import "time"

// What an entity may hold.
const (
	MaxLook       = 8 << 10
	MaxFields     = 64
	MaxFieldName  = 64
	MaxFieldValue = 4 << 10
)

// What a member may make, and be made to hold.
const (
	// maxMade and maxMadeBytes bound a maker's entities, and their looks and fields.
	// Others hold twice that for it, since its old ghosts may outlast a new start.
	maxMade, maxMadeBytes = 1 << 16, 64 << 20
	// A ghost weighs its look and fields, and the memory that keeps it and each of them.
	entityWeight, fieldWeight = 1600, 96
	// A player holds one maker's worth of plain things, and a company of full avatars.
	// A hosted group, which holds everything, has hostRoom times as much.
	maxThingWeight, maxAvatarWeight, hostRoom = 128 << 20, 48 << 20, 4
	// maxOmitted bounds the ghosts that are left out, since each still has a handle.
	maxOmitted = 1 << 16
	// maxLoans is how many things a player may have from one lender, and maxBorrowed
	// from all.
	maxLoans, maxBorrowed = 256, 1024
	// maxName is longer than any node's or group's.
	maxName = 256
	// maxSize is package world's greatest.
	maxSize = 1e6
	// maxStamp, in milliseconds, is over 30 years, and far from overflowing a Duration.
	maxStamp = 1 << 40
	// A reflected update has so many bytes and so many in its signature, and goes to
	// so many peers, at most.
	maxUpdate, maxSignature, maxAudience = 512, 1024, 256
	// maxTrails is how many players the speed limit remembers out of sight, and
	// maxWarps how many of each one's leaps may wait to be excused.
	maxTrails, maxWarps = 8192, 4
)

// What a player may make another member do, each second and at once. An honest one
// keeps to less than half.
const (
	// Each record counts as recordEffort bytes more than it is.
	effortRate, effortBurst, recordEffort = 4 << 20, 16 << 20, 64
	// A form may cost the scene a model. A player sends each entity's every formGap at most.
	formRate, formBurst, formGap = 40, 400, 100 * time.Millisecond
	// Writes to others' fields past these are refused, and do not end the link.
	writeRate, writeBurst = 2000, 8000
	// Each click runs a script. More than a hand can make are ignored.
	clickRate, clickBurst = 20, 40
	// A signature costs as much as a hundred other records. More are ignored.
	signedRate, signedBurst = 400, 400
	// It may ask for so many updates to be reflected, and is told that more were not.
	reflectRate, reflectBurst = 80, 80
	// Those may come to so many bytes: a walker's, to the largest company, twice over.
	relayRate, relayBurst = 256 << 10, 256 << 10
)

// Links.
const (
	// heartbeat is the longest that a link with ghosts is quiet, and silence how long
	// they outlast the last word.
	heartbeat, silence = 5 * time.Second, 8 * time.Second
	// Those of a group that keeps records wait for a takeover after a whole heartbeat, on
	// a slow link, or for its state to be moved.
	takeOverSilence, handOverSilence = 15 * time.Second, 30 * time.Second
	// Such a group speaks each pulse while a ghost of its moves. After stallTime it halts.
	pulse, stallTime = 500 * time.Millisecond, 1250 * time.Millisecond
	// coast is how far a ghost goes on with nobody to steer it.
	coast = 500 * time.Millisecond
	// redescribeGrace lets a host that has just started make its entities again.
	redescribeGrace = time.Second
	// packetCost is what the transport adds to a message, and receiptCost what it sends back.
	packetCost, receiptCost = 58, 50
	// The window of unacknowledged bytes grows from minWindow with what the link
	// delivers. ackBytes are acknowledged at once, and fewer when that is free.
	minWindow, maxWindow, ackBytes = 4 << 10, 1 << 20, 2 << 10
	// maxOutbox bounds the records that wait for a peer that does not acknowledge.
	maxOutbox = 4 << 20
	// A link remembers so many looks, of so many bytes. Longer ones would let a few bytes
	// cause much work.
	maxKeptLooks, maxKeptLook = 32, 512
	// maxLatency is the most that is compensated.
	maxLatency = time.Second
)

// Loans. A borrower lets go a lease after the last of its messages that the lender
// has answered. The lender waits leaseMargin longer, for clocks that run unevenly.
const lease, leaseMargin, leaseRenewal = 6 * time.Second, 500 * time.Millisecond, time.Second

// A successor may not know of a loan until copyTime after it was saved. Until then its
// lease is shorter than any takeover, and is renewed more often.
const copyTime, youngLease, youngRenewal = time.Second, 2 * time.Second, 250 * time.Millisecond

// Interest.
const (
	defaultDetail, defaultRange, defaultHorizon = 40.0, 150.0, 1000.0
	// What is shown stays until it is farther by this factor.
	stretch = 1.1
	// touch is the gap, in metres, within which a thing is sent whatever hides it.
	touch = 3.0
	// Each tick has so many rays, and so many reviews of one entity for one peer.
	raysPerTick, reviewsPerTick = 4096, 32768
	// maxCrowds is how many one host tells one player of.
	maxCrowds = 32
	// A player chooses its nearest companySize, and others' choices may bring it to maxCompany.
	companySize, maxCompany = 128, 160
)
