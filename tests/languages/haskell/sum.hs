import qualified Data.Map as Map
import Numbers

main :: IO ()
main = do
  mode <- readLn :: IO Int
  case mode of
    1 -> print (add 1 2)
    2 -> print (depth 100000)
    3 -> print (Map.empty Map.! mode :: Int)
    _ -> print (head (reverse [mode ..]))
