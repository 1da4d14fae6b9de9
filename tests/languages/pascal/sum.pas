program Sum;
uses Numbers;

var
  mode: longint;
  block: ^longint;
begin
  readln(mode);
  case mode of
    1: writeln(Add(1, 2));
    2: writeln(Depth(100000));
    3: writeln(1 div (mode - 3));
  else
    while true do begin
      GetMem(block, 1 shl 23);
      FillChar(block^, 1 shl 23, 1);
    end;
  end;
end.
