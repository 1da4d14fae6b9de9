using System;
using System.Collections.Generic;
using System.Linq;

class Sum {
    static void Main() {
        var hoard = new List<long[]>();
        switch (int.Parse(Console.ReadLine())) {
            case 1: Console.WriteLine(Numbers.Add(1, 2)); break;
            case 2: Console.WriteLine(Numbers.Depth(100000)); break;
            case 3: Console.WriteLine(hoard[5]); break;
            default: while (true) hoard.Add(Enumerable.Repeat(1L, 1 << 20).ToArray());
        }
    }
}
