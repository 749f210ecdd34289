package worldtest

import (
	lua "github.com/yuin/gopher-lua"
)

// letter reads (address, message), and gives them as values of the player's VM.
func (c call) letter(p *player) []lua.LValue {
	address, message := c.text(2, "the address"), c.L.Get(3)
	if c.absent(3) {
		message = c.script.NewTable(c.L, 0, 0)
	} else if message.Type() != lua.LTTable {
		c.mustBe(3, "the message", "a table")
	}
	packed, err := c.script.Pack(c.L, message)
	if err != nil {
		c.raise("%s cannot send that message: %v", p.nick, err)
	}
	return []lua.LValue{lua.LString(address), p.seat.Group().Unpack(nil, packed)}
}

func (c call) send(p *player) int {
	count := c.results(c.evaluate(p.seat, blankPath, "NPL.activate(...)", c.letter(p)...)...)
	c.pass(answerTime)
	return count
}

const askCode = `local address, message, seconds = ...
answer = nil
NPL.ask(address, message, function(reply, err, detail) answer = {reply = reply, err = err, detail = detail} end, seconds)`

// ask takes (address, message, seconds). The runtime answers every ask, if only with a timeout.
func (c call) ask(p *player) int {
	args := c.letter(p)
	if !c.absent(4) {
		args = append(args, lua.LNumber(c.seconds(4, 0).Seconds()))
	}
	c.evaluate(p.seat, blankPath, askCode, args...)
	for c.evaluate(p.seat, blankPath, "answer ~= nil")[0] == lua.LFalse {
		c.tick()
	}
	count := c.results(c.evaluate(p.seat, blankPath, "answer.reply, answer.err, answer.detail")...)
	c.pass(answerTime)
	return count
}
