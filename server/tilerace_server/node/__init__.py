"""One process's part in the races: it joins its sockets to the rules and the store."""
