#!/bin/sh
# Makes the test sounds, with Debian's sox, lame, vorbis-tools and opus-tools.
# Each is a quarter of a second at half volume: 440 Hz, and 660 Hz on the right.
set -e
tone() { sox -R -n -r "$1" -c "$2" -b 16 tone.wav synth 0.25 sine 440 sine 660 vol 0.5; }
tone 44100 2
oggenc -Q -s 1 tone.wav -o stereo.ogg
lame --quiet -V 5 --tt Tone --add-id3v2 tone.wav stereo.mp3
opusenc --quiet --padding 0 --bitrate 6 tone.wav opus.ogg
tone 22050 2
lame --quiet -b 96 -p --resample 22.05 tone.wav padded.mp3
sox -R -n -r 22050 -c 1 -b 16 tone.wav synth 0.25 sine 440 vol 0.5
oggenc -Q -s 1 tone.wav -o mono.ogg
lame --quiet -b 80 --resample 22.05 tone.wav mono.mp3
lame --quiet -b 8 --resample 8 tone.wav slow.mp3
sox -R -n -r 22050 -c 3 -b 16 tone.wav synth 0.25 sine 440 sine 660 sine 0 vol 0.5
oggenc -Q -s 1 tone.wav -o three.ogg
rm tone.wav
