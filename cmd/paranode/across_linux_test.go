package main

// This file sorts first, so that its long test waits while the package's others run.

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"paranode/cmd/paranode/internal/netlab"
)

func TestPlayGoesOnThroughARelayWhenPunchingFails(t *testing.T) {
	const (
		// libp2p's own relays cut a circuit at 2 minutes or 128 KiB.
		length = 130 * time.Second
		least  = 128 << 10
	)
	if testing.Short() {
		t.Skip("it lasts", length)
	}
	lab := netlab.New(t, netlab.IPv4)
	third := lab.Public("third")
	entrance := joinIn(third)
	annHost, bobHost := lab.Home("ann", netlab.RandomPorts).Host("ann"), lab.Home("bob", netlab.NoUDP).Host("bob")
	link := publishIn(t, annHost, "--bootstrap", entrance).link
	ann, bob := playIn(annHost, link, "Ann", "--home", annHost.Home()+"-player"), playIn(bobHost, link, "Bob")
	converse(ann, bob, "first words")
	began := time.Now()
	checkBallast(t, bobHost, link)
	if carried := third.Bytes(); carried < 2*ballast {
		t.Fatalf("the relay carried only %d bytes", carried)
	}

	t.Parallel()
	time.Sleep(length - time.Since(began))
	converse(ann, bob, "last words")
	bob.Await(`^count \d+$`)
	if mailed := strings.Count(bob.Output(), "count ") << 10; mailed < least*3/4 {
		t.Errorf("only %d bytes of mail were answered", mailed)
	}
	mailPast(bobHost, link, least)
	for _, player := range []*netlab.Process{ann, bob} {
		if out := player.Output(); strings.Contains(out, "lost ") || strings.Contains(out, "has left") {
			t.Errorf("%s: play was interrupted", player)
		}
	}
}

func TestTwoHomesEndOnADirectConnection(t *testing.T) {
	for name, family := range map[string]netlab.Family{"IPv4": netlab.IPv4, "IPv6": netlab.IPv6} {
		t.Run(name, func(t *testing.T) {
			lab := netlab.New(t, family)
			third := lab.Public("third")
			relay := third.Start("join")
			entrance := relay.Await(firstAddr)
			annHost, bobHost := lab.Home("ann", netlab.Ordinary).Host("ann"), lab.Home("bob", netlab.Ordinary).Host("bob")
			link := publishIn(t, annHost, "--bootstrap", entrance).link
			ann, bob := playIn(annHost, link, "Ann", "--home", annHost.Home()+"-player"), playIn(bobHost, link, "Bob")
			converse(ann, bob, "hello")
			checkBallast(t, bobHost, link)
			bobHost.Eventually("mail to pass the relay by", func() bool {
				const size = 64 << 10
				before := third.Bytes()
				mailPast(bobHost, link, size)
				return third.Bytes()-before < size/2
			})
			relay.Signal(syscall.SIGKILL)
			converse(ann, bob, "we need nobody")
			bob.Await(`^count \d+$`)
		})
	}
}

func TestThirtyPlayersShareOneAddress(t *testing.T) {
	const players = 30
	lab := netlab.New(t, netlab.IPv4)
	server, school := lab.Public("server"), lab.Home("school", netlab.Ordinary)
	link := publishIn(t, server).link
	var pupils []*netlab.Process
	for i := range players {
		name := fmt.Sprint("pupil", i)
		pupils = append(pupils, school.Host(name).Start("play", link, "--text", "--for", "1h", "--nick", name))
	}
	for _, pupil := range pupils {
		pupil.Await(`^count \d+$`)
	}
	for _, pupil := range pupils[1:] {
		pupil.Prompt(pupils[0], "say good morning", `^<pupil0> says: good morning$`)
	}
}
