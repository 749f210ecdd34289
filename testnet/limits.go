package testnet

import "time"

const (
	// MaxNodes bounds the nodes that a mesh starts with, and the bots of one call: each
	// takes about 10 MiB and many sockets.
	MaxNodes = 500
	// startsAtOnce keeps newcomers from timing out on a busy machine.
	startsAtOnce = 4
	// standbys of a roaming group leave one when its host and another are down.
	standbys = 2

	// downtime is twice what a takeover needs, so that churn causes some.
	downtime = 5 * time.Second
	// maxCopyPasses ends the copying of a home that is never at rest.
	maxCopyPasses = 20

	// joinPatience is longer than a player would wait, and rejoinPause is a bot's before
	// it tries again.
	joinPatience, rejoinPause = 30 * time.Second, time.Second
	// firstFramePoll is how exact the time of a join is.
	firstFramePoll = 5 * time.Millisecond
	// actPatience ends a walk to something far away.
	actPatience = 10 * time.Second
	// A bot rests for up to maxRest between two acts, and strolls up to maxStroll metres.
	maxRest, maxStroll = time.Second, 8

	// maxSamples of each time give a steady 99th percentile, in under a megabyte.
	maxSamples = 100_000
	// maxProblems of each kind are told apart, each by its first maxProblemBytes.
	maxProblems, maxProblemBytes = 100, 1000
)
