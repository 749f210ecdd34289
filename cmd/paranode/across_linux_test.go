package main

// This file sorts first, so that its long test waits while the package's others run.

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"paranode/cmd/paranode/internal/netlab"
)

func TestPlayGoesOnThroughARelayWhenPunchingFails(t *testing.T) {
	const (
		// libp2p's own relays cut a circuit at 2 minutes or 128 KiB.
		length = 125 * time.Second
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
	mailPast(bobHost, link, least)
	converse(ann, bob, "last words")
	bob.Await(`^count \d+$`)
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

var classroom = flag.Bool("classroom", false, "have the 30 players stand together and find each other, which takes 435 connections")

func TestThirtyPlayersShareOneAddress(t *testing.T) {
	t.Parallel()
	// More at once would test the machine, on which they all run.
	const players, atOnce = 30, 5
	lab := netlab.New(t, netlab.IPv4)
	server, school := lab.Public("server"), lab.Home("school", netlab.Ordinary)
	folder := labFolder(t)
	if !*classroom {
		// The players stand apart and cannot reach each other, which leaves 30 connections.
		school.Router.Exec("table bridge apart { chain through { type filter hook forward priority 0; drop; }; }", "nft", "-f", "-")
		const apart = `ParaScene.GetPlayer():SetPosition(math.random(1e5), 0, math.random(1e5))
			NPL.this(function() NPL.ask("server/counter.npl", {}, function(reply, err) print(reply and "count " .. reply.count or err) end) end)`
		if err := os.WriteFile(filepath.Join(folder, "main.npl"), []byte(apart), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	link := server.Start("publish", folder, fmt.Sprint("--no-relay=", !*classroom)).Await(`"link":"([^"]+)"`)
	var pupils []*netlab.Process
	for i := range players {
		name := fmt.Sprint("pupil", i)
		pupils = append(pupils, school.Host(name).Start("play", link, "--text", "--for", "1h", "--nick", name, fmt.Sprint("--no-lan=", !*classroom)))
		if len(pupils)%atOnce == 0 {
			for _, pupil := range pupils[len(pupils)-atOnce:] {
				pupil.Await(`^count \d+$`)
			}
		}
	}
	server.Eventually("the whole class to be playing at once", func() bool { return listIn(t, server)[0].Players == players })
	if *classroom {
		for _, pupil := range pupils[1:] {
			pupil.Prompt(pupils[0], "say good morning", `^<pupil0> says: good morning$`)
		}
	}
}
