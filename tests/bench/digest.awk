# Reads the tables of docs/performance.md. Writes its list of losses, and the plots' data.

function microseconds(figure, words) {
    split(figure, words, " ")
    gsub(/,/, "", words[1])
    return words[1] * (words[2] == "s" ? 1e6 : words[2] == "ms" ? 1e3 : words[2] == "ns" ? 1e-3 : 1)
}

BEGIN { FS = " *[|] *"; OFS = "\t" }

/^<!-- [a-z]+ -->$/ { split($0, words, " "); table = words[2] }

table != "" && table != "end" && /^[|]/ && $2 != "Case" && $2 != "---" {
    if ($2 != "") label = $2
    against = $4
    ratio = $6
    gsub(/,/, "", ratio)
    ratio += 0
    is_peer = against ~ /^(Chipmunk|Box2D|Embree|Boost.Context|Lua)$/

    if (is_peer && ($6 ~ /slower/ || $6 ~ /as much/) && ratio > 1) losses = losses "- " label ", to " against "\n"
    if (is_peer && $6 ~ /faster|slower/) {
        if (label != plotted) row++
        plotted = label
        print -row, "\"" label "\"", against, ($6 ~ /slower/ ? 1 / ratio : ratio) > "ratios.tsv"
    }
    if (table == "batches") {
        split(label, words, /[ ,]/)
        print words[3], microseconds($5) / 1000, microseconds($3) / 1000 > "batches.tsv"
    }
}

END {
    printf "%s", (losses == "" ? "None.\n" : losses) > "losses.block"
}
