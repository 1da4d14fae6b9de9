#include <stdio.h>
#include <string.h>
#include "..\include\search.h"

int search(const char *word, const char *path) {
    static char line[65536];
    FILE *file = fopen(path, "r");
    if (!file) return 1;
    while (fgets(line, sizeof line, file))
        if (strstr(line, word)) fputs(line, stdout);
    return fclose(file);
}
