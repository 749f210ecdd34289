%% The baseline of the world in ../messages: the same messages, checked in the same way.
-module(driver).
-export([host/0, player/0]).

-define(HOST, 'host@127.0.0.1').

host() ->
    register(sink, spawn(fun() -> sink(0) end)),
    register(echo, spawn(fun echo/0)),
    io:format("ready~n"),
    io:get_line(""),
    halt().

sink(Handled) ->
    receive
        {N, Text} when N =:= Handled + 1, byte_size(Text) =:= 80 -> sink(N);
        {From} -> From ! {handled, Handled}, sink(Handled);
        _ -> sink(Handled)
    end.

echo() ->
    receive {From, N, Text} -> From ! {N, Text} end,
    echo().

player() ->
    true = net_kernel:connect_node(?HOST),
    io:format("ready~n"),
    obey(0, binary:copy(<<"x">>, 80)).

obey(Sent, Text) ->
    case io:fread("", "~a ~d") of
        {ok, [stream, Count]} ->
            stream(Sent + 1, Sent + Count, Text),
            {sink, ?HOST} ! {self()},
            receive {handled, Handled} -> io:format("~p~n", [Handled =:= Sent + Count]) end,
            obey(Sent + Count, Text);
        {ok, [asks, Count]} ->
            ask(Count, Text),
            io:format("true~n"),
            obey(Sent, Text);
        eof -> halt()
    end.

stream(N, Last, _) when N > Last -> ok;
stream(N, Last, Text) ->
    {sink, ?HOST} ! {N, Text},
    stream(N + 1, Last, Text).

ask(0, _) -> ok;
ask(N, Text) ->
    {echo, ?HOST} ! {self(), N, Text},
    receive {N, _} -> ask(N - 1, Text) end.
