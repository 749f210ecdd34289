package dialog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"paranode/node/internal/phrase"
	"paranode/node/internal/presence/commons"
	"paranode/node/internal/stage"
)

// until reports, on the goroutine of the world in which a command started, whether it
// has finished. A nil one has.
type until func(*stage.Stage) bool

// handler starts a command, given what follows its name.
type handler func(d *Dialog, rest string) (until, error)

type verb struct {
	// names start with the usual one.
	names []string
	// takes is in brackets if it may be left out.
	takes, does string
	start       handler
}

func verbs() []verb {
	return []verb{
		{[]string{"say"}, "TEXT", "talks to those near you", speak(commons.Say)},
		{[]string{"emote", "me"}, "TEXT", "shows them what you do", speak(commons.Emote)},
		{[]string{"shout"}, "TEXT", "is heard from far away", speak(commons.Shout)},
		{[]string{"whisper"}, "NICK TEXT", "talks to one player beside you", confide(commons.Whisper)},
		{[]string{"tell"}, "NICK TEXT", "talks to one player anywhere in this world", confide(commons.Tell)},
		{[]string{"reply", "r"}, "TEXT", "answers the last whisper or tell", reply},
		{[]string{"who"}, "", "lists the players", who},
		{[]string{"mute"}, "[NICK]", "hides a player's public talk, or lists who is muted", ignore(false)},
		{[]string{"block"}, "[NICK]", "hides their whispers and tells too", ignore(true)},
		{[]string{"unmute", "unblock"}, "NICK", "undoes either", heed},
		{[]string{"look", "l"}, "[THING]", "describes what is round you", look},
		{[]string{"go"}, "WHERE", "goes to a place, a thing, a player or a link, or north [METRES] and so on", goTo},
		{[]string{"stop"}, "", "stops walking", stopWalking},
		{[]string{"use"}, "THING", "clicks a thing, a button or an item of a list", use},
		{[]string{"type"}, "BOX TEXT", "fills in a box on the screen", fillBox},
		{[]string{"back"}, "", "returns to the world that you came from", goBack},
		{[]string{"yes"}, "", "agrees to a question", answer(true)},
		{[]string{"no"}, "", "declines it", answer(false)},
		{[]string{"save"}, "[PATH]", "keeps a file that the world offers, in a folder or under a name, or lists them", save},
		{[]string{"discard"}, "", "declines those files", discard},
		{[]string{"train"}, "[NAME] [with FIELDS]", "records you playing a character, in a world that you are developing", train},
		{[]string{"cut"}, "[FILE]", "ends that, and saves the action in the world's folder", cut},
		{[]string{"lua"}, "[CODE]", "runs Lua in a neuron on this node; alone, opens a prompt", runLua},
		{[]string{"neuron"}, "[PATH]", "chooses that neuron, or lists them", chooseNeuron},
		{[]string{"help", "?"}, "[COMMAND]", "shows this", help},
		{[]string{"quit", "exit"}, "", "leaves", quit},
	}
}

func (v verb) usage() string { return strings.TrimSpace(strings.Join(v.names, " or ") + " " + v.takes) }

func (d *Dialog) verbs() []verb {
	return slices.DeleteFunc(verbs(), func(v verb) bool { return v.names[0] == "quit" && d.cfg.Quit == nil })
}

func (d *Dialog) findVerb(word string) (verb, error) {
	word = phrase.Fold(strings.TrimPrefix(word, "/"))
	for _, v := range d.verbs() {
		if slices.Contains(v.names, word) {
			return v, nil
		}
	}
	return verb{}, fmt.Errorf("there is no command %s: help lists them, and say talks", quoted(word))
}

func (d *Dialog) obey(line string) (until, error) {
	if len(line) > maxCommandBytes {
		return nil, fmt.Errorf("the command is too long: the limit is %d bytes", maxCommandBytes)
	}
	line = strings.TrimPrefix(strings.TrimSpace(line), "/")
	word, rest := phrase.Cut(line)
	if word == "" {
		return nil, nil
	}
	v, err := d.findVerb(word)
	switch {
	case err != nil && directionOf(word) != "":
		return goTo(d, line)
	case err != nil:
		return nil, err
	case rest == "" && v.takes != "" && v.takes[0] != '[', rest != "" && v.takes == "":
		return nil, fmt.Errorf("that command is written as: %s", v.usage())
	}
	return v.start(d, rest)
}

var errStopped = errors.New("the world has stopped")

// onStage runs work on the goroutine of the player's world.
func (d *Dialog) onStage(work func(*stage.Stage) error) error {
	err := errStopped
	d.journey.Do(func(st *stage.Stage) { err = work(st) })
	return err
}

func help(d *Dialog, topic string) (until, error) {
	list := d.verbs()
	if topic != "" {
		v, err := d.findVerb(topic)
		if err != nil {
			return nil, err
		}
		list = []verb{v}
	}
	var lines []string
	for _, v := range list {
		lines = append(lines, v.usage()+": "+v.does)
	}
	d.show(InfoLine, lines...)
	return nil, nil
}

func quit(d *Dialog, _ string) (until, error) {
	d.cfg.Quit()
	return nil, nil
}

// quoted sets another's text apart from the node's own words.
func quoted(text string) string { return phrase.Quote(text, maxShownBytes) }

// firstOf gives the first lines, and a count of the rest.
func firstOf(lines []string, most int) []string {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most:most], fmt.Sprintf("and %d more", len(lines)-most))
}

func ambiguous(choices []string) error {
	return fmt.Errorf("that may be %s: give the whole name, in double quotes", strings.Join(firstOf(choices, maxChoices), ", "))
}
