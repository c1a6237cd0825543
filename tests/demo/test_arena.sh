#!/usr/bin/env bash
# A server and two clients as processes on loopback, with lag, loss, a late join, a desync and a client
# that is killed.
# shellcheck source=tests/demo/common.sh
source "$(dirname "$0")/common.sh"

refused 1 "its port must be a number" arena --join 127.0.0.1:99999
refused 1 "choose one" arena --join 127.0.0.1:1 --serve
refused 1 "give them with --join" arena --serve --lag 100
refused 1 "give it with --join" arena --serve --desync 100

touch server
"$demo" arena --headless --serve --listen 127.0.0.1:0 --ticks 900 --workers 0 >server 2>err &
server=$!
started+=("$server")
for _ in {1..200}; do
    address=$(sed -n 's/^Listening on //p' server)
    [[ -z $address ]] || break
    sleep 0.05
done
[[ $address == 127.0.0.1:* ]] || fail "the server does not say where it listens"

# join NAME OPTION...; sets $client.
join() {
    local name=$1
    shift
    "$demo" arena --headless --join "$address" --lag 200 --loss 5 --workers 0 "$@" >"$name" 2>>err &
    client=$!
    started+=("$client")
}

join early --seed 1 --desync 300
early=$client
join doomed --seed 2
sleep 3
kill -KILL "$client"
join late --seed 3 --no-compensation
for process in "$server" "$early" "$client"; do
    wait "$process" || fail "exit status $? of one of the three"
done
[[ ! -s err ]] || fail "stderr of the game"

for name in early late; do
    cp "$name" out
    [[ $(hash_line) == $(tail -n 1 server) ]] || fail "the $name client's hash is not the server's"
    expect rollbacks -gt 0
done
expect "joined at tick" -gt 120
expect desyncs -eq 0

cp early out
expect desyncs -eq 1
[[ $(grep '^    ' out) =~ ^\ +fighter\ [0-9]+:\ hits\ is\ ([0-9]+),\ and\ ([0-9]+)$ ]] || fail "the desync is not named"
((BASH_REMATCH[1] == BASH_REMATCH[2] + 100)) || fail "the report has other values than the two worlds"

cp server out
cat server
expect joins -eq 3
expect desyncs -eq 1
expect "bad packets" -eq 0
read -r hits _ shots < <(figure "hits, compensated")
((shots >= 10 && hits * 100 >= shots * 80)) || fail "with compensation, $hits of $shots aimed shots hit"
read -r hits _ shots < <(figure "hits, not")
((shots >= 8 && hits * 100 <= shots * 35)) || fail "without compensation, $hits of $shots aimed shots hit"

run arena --ticks 120 --bots 2 --check
expect rollbacks -gt 0
expect desyncs -eq 0
