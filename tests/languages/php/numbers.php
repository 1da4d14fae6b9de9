<?php
function add($a, $b) {
    return $a + $b;
}

function depth($n) {
    return $n == 0 ? 0 : depth($n - 1) + 1;
}
