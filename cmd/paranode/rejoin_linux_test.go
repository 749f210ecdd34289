package main

import (
	"encoding/json"
	"syscall"
	"testing"
	"time"

	"paranode/cmd/paranode/internal/netlab"
	"paranode/node"
)

func peersOf(t *testing.T, h *netlab.Host) int {
	t.Helper()
	var status node.Status
	if err := json.Unmarshal([]byte(h.Run("status")), &status); err != nil {
		t.Fatal(err)
	}
	return status.Peers
}

// resumes requires a game to go on, and logs how long that took.
func resumes(t *testing.T, ann, bob *netlab.Process, after string) {
	t.Helper()
	began := time.Now()
	converse(ann, bob, after)
	for _, player := range []*netlab.Process{ann, bob} {
		player.Skip()
		player.Await(`^count \d+$`)
	}
	t.Logf("play resumed %.1f s after %s", time.Since(began).Seconds(), after)
}

func TestANodeRejoinsWhenItsNetworkComesUpLate(t *testing.T) {
	t.Parallel()
	lab := netlab.New(t, netlab.IPv4)
	third, home := lab.Public("third"), lab.Home("home", netlab.Ordinary)
	relay := third.Start("join", "--port", "4001")
	entrance := relay.Await(firstAddr)
	ann := home.Host("ann")
	world := publishIn(t, ann, "--bootstrap", entrance)
	world.Stop()
	// The mesh forgets the record, and Ann starts with no network and no --bootstrap.
	relay.Stop()
	ann.Unplug()
	joinIn(third, "--port", "4001")
	joinIn(ann)
	home.Plug(ann)
	ann.Eventually("a peer", func() bool { return peersOf(t, ann) > 0 })

	reaches := func(friend *netlab.Host, flags ...string) {
		send := append([]string{"send", "para://" + world.name + "/server/counter.npl", "{}", "--wait"}, flags...)
		friend.Eventually("the bare name to work", func() bool { return friend.Start(send...).Wait() == 0 })
	}
	reaches(lab.Public("bob"), "--bootstrap", entrance)
	reaches(home.Host("cat"))
}

func TestAGameResumesAfterAChangeOfAddress(t *testing.T) {
	t.Parallel()
	lab := netlab.New(t, netlab.IPv4)
	entrance := joinIn(lab.Public("third"))
	annHost, bobHost := lab.Home("ann", netlab.Ordinary).Host("ann"), lab.Home("bob", netlab.Ordinary).Host("bob")
	link := publishIn(t, annHost, "--bootstrap", entrance).link
	ann, bob := playIn(annHost, link, "Ann", "--home", annHost.Home()+"-player"), playIn(bobHost, link, "Bob")
	converse(ann, bob, "hello")

	bobHost.Unplug()
	lab.Home("cafe", netlab.Ordinary).Plug(bobHost)
	resumes(t, ann, bob, "the player moved")

	annHost.Unplug()
	lab.Home("office", netlab.NoUDP).Plug(annHost)
	resumes(t, ann, bob, "the host moved")
}

func TestAGameResumesAfterASleep(t *testing.T) {
	t.Parallel()
	// sleep is long enough to be noticed, and too short for any connection to time out.
	const sleep = 6 * time.Second
	lab := netlab.New(t, netlab.IPv4)
	server, home := lab.Public("server"), lab.Home("bob", netlab.NoUDP)
	link := publishIn(t, server).link
	ann, bob := playIn(lab.Public("ann"), link, "Ann"), playIn(home.Host("bob"), link, "Bob")
	converse(ann, bob, "good night")

	bob.Signal(syscall.SIGSTOP)
	home.Renumber()
	time.Sleep(sleep)
	bob.Signal(syscall.SIGCONT)
	resumes(t, ann, bob, "a sleep")

	home.Renumber()
	resumes(t, ann, bob, "the router got a new address")
}
