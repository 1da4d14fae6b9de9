<?php
require_once __DIR__ . '/numbers.php';

$hoard = [];
switch ((int) fgets(STDIN)) {
    // The warning on the unset variable must not reach the output.
    case 1: echo add(1, 2) + $unset, "\n"; break;
    case 2: echo ctype_digit("1") ? depth(100000) : 0, "\n"; break;
    case 3: echo intdiv(1, 0); break;
    default: while (true) $hoard[] = str_repeat("x", 1 << 23);
}
