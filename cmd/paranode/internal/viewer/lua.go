package viewer

import "strings"

// luaCommand alone turns the line into a Lua prompt, which stays open until Esc.
const luaCommand, luaMark = "/lua", "lua> "

// enter gives the line that has been typed to the game.
func (c *chat) enter(command func(string)) {
	line := c.draft.submit()
	switch {
	case strings.HasPrefix(line, "/"):
		command(line)
	case line != "" && c.lua:
		command(luaCommand + " " + line)
	case line != "":
		command("say " + line)
	}
	c.lua = c.lua || strings.EqualFold(line, luaCommand)
	c.open, c.back = c.lua, 0
}

// mark stands before what is being typed.
func (c *chat) mark() string {
	if c.lua {
		return luaMark
	}
	return ""
}
