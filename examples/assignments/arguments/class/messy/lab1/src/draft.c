int search(char *word {
    // start again
