# Reads a run.json, which has one value on each line and is indented by its depth. With `answers`, it
# compares the results with that file's lines "NAME VALUE TOLERANCE". Otherwise it prints the rate.
{
  depth = match($0, /[^ ]/) - 1
  if (!match($0, /^ *"[^"]*": /)) next
  key[depth] = substr($0, depth + 2, RLENGTH - depth - 4)
  value = substr($0, RLENGTH + 1)
  gsub(/^"|"?,?$/, "", value)
  if (depth == 1) top[key[1]] = value
  if (depth == 2) part[key[1], key[2]] = value
  if (key[1] != "kernels") next
  if (depth == 3 && key[3] == "name") kernel = value
  if (depth == 3 && key[3] == "seconds" && value + 0 > most) { most = value + 0; longest = kernel }
  if (depth == 4 && key[3] == "bound") bound[kernel, key[4]] = value
}

END {
  if (!answers) {
    printf "%-15s passed  %-13s %9.3g %-17s", top["app"], top["variant"], part["fom", "value"], part["fom", "unit"]
    if (longest) printf " %s: %.0f %% of the roof of %s", longest, 100 * bound[longest, "fraction"], bound[longest, "limit"]
    if (bound[longest, "fraction"] + 0 > 1) printf " (the data fit a cache, or the probe was disturbed)"
    print ""
  }
  while (answers && (getline line < answers) > 0) {
    split(line, expected)
    found = part["results", expected[1]]
    if (found "" == expected[2] "") continue
    if (expected[3] > 0 && found ~ /^-?[0-9]/ && (found - expected[2]) ^ 2 <= expected[3] ^ 2) continue
    printf "%s is %s, but should be %s, within %s\n", expected[1], found, expected[2], expected[3]
    exit 1
  }
}
