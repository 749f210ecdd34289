// Command bandits is a flight simulation that knows nothing of Paranode. It flies three
// fighters in a DIS exercise at 0° N, 0° E, which hunt whoever else is in the air.
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"os"
	"os/signal"
	"time"
)

const step = 50 * time.Millisecond

func main() {
	listen := flag.String("listen", "127.0.0.1:3001", "where PDUs come to")
	send := flag.String("send", "127.0.0.1:3000", "where PDUs go to")
	flag.Parse()
	to, err := net.ResolveUDPAddr("udp", *send)
	if err != nil {
		log.Fatal(err)
	}
	conn, err := net.ListenPacket("udp", *listen)
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	log.Printf("Three bandits are in exercise 1, until Ctrl-C.")
	fly(ctx, conn, to)
}

// fly closes conn when ctx ends.
func fly(ctx context.Context, conn net.PacketConn, to net.Addr) {
	defer conn.Close()
	s := newSquadron(func(pdu []byte) { _, _ = conn.WriteTo(pdu, to) })
	for next := time.Now().Add(step); ctx.Err() == nil; next = next.Add(step) {
		s.advance(step.Seconds())
		s.listen(conn, next)
	}
}

func (s *squadron) listen(conn net.PacketConn, until time.Time) {
	_ = conn.SetReadDeadline(until)
	for datagram := make([]byte, 8192); ; {
		n, _, err := conn.ReadFrom(datagram)
		if err != nil {
			return
		}
		s.hear(datagram[:n])
	}
}
